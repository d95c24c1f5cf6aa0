-- A format 1 database with scripted participants. It must open in every later release.
BEGIN TRANSACTION;
CREATE TABLE belieflab_answer (
	run_id INTEGER NOT NULL, 
	step INTEGER NOT NULL, 
	record TEXT NOT NULL, 
	PRIMARY KEY (run_id, step), 
	FOREIGN KEY(run_id) REFERENCES belieflab_run (id) ON DELETE CASCADE
);
INSERT INTO "belieflab_answer" VALUES(1,0,'{"screen":"instructions","at":1798882097.3661246,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(1,1,'{"screen":"report","at":1798882097.368308,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"practice":true,"mean":98.0,"sd":1.9,"moves":28}');
INSERT INTO "belieflab_answer" VALUES(1,2,'{"screen":"report","at":1798882097.3758628,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"practice":true,"mean":66.0,"sd":12.9,"moves":27}');
INSERT INTO "belieflab_answer" VALUES(1,3,'{"screen":"practice-result","at":1798882097.3802006,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(1,4,'{"screen":"quiz","at":1798882097.3832233,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"choices":{"replacement":"b","same_urn":"a","uncertainty":"c","honest":"b","dollar":"a"},"wrong":[]}');
INSERT INTO "belieflab_answer" VALUES(1,5,'{"screen":"ready","at":1798882097.388143,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(1,6,'{"screen":"report","at":1798882097.3922486,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"task":2,"red_balls":23,"dollar_urn":false,"first_draws":"BB","second_draws":"BBBBB","urn_name":"A","position":1,"second":false,"mean":28.0,"sd":13.4,"moves":10,"a":2.86368456226331,"b":7.363760302962796,"d":0.09389124566771044,"d1":0.49271857694120524,"d2":0.10443645361088055,"prize":0.125,"mean_chance":0.9653635315608835,"mean_uniform":0.10298370413677349,"mean_won":true,"var_chance":0.9868092461226564,"var_uniform":0.06507466975347342,"var_won":true,"earned":{"reports":"1/4"},"bayes_mean":25.0,"bayes_sd":19.364916731037084,"red_ball_pay":0.0}');
INSERT INTO "belieflab_answer" VALUES(1,7,'{"screen":"report","at":1798882097.3941114,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"task":2,"red_balls":23,"dollar_urn":false,"first_draws":"BB","second_draws":"BBBBB","urn_name":"A","position":1,"second":true,"mean":97.0,"sd":0.8,"moves":18,"a":440.07687500000037,"b":13.610625000000024,"d":0.02823809318856929,"d1":0.03515402097189191,"d2":0.10897704006444689,"prize":0.125,"mean_chance":0.11308451087889815,"mean_uniform":0.9457570166441713,"mean_won":false,"var_chance":0.9999716780387271,"var_uniform":0.7736045629465536,"var_won":true,"earned":{"reports":"1/8"},"bayes_mean":11.11111111111111,"bayes_sd":9.938079899999066,"red_ball_pay":0.0}');
INSERT INTO "belieflab_answer" VALUES(1,8,'{"screen":"report","at":1798882097.4002414,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"task":1,"red_balls":51,"dollar_urn":true,"first_draws":"RB","second_draws":"BRBBB","urn_name":"C","position":2,"second":false,"mean":69.0,"sd":18.5,"moves":40,"a":3.622373995617239,"b":1.6274433893352818,"d":0.28491554188053586,"d1":0.7555684795529007,"d2":0.8425702305534587,"prize":0.125,"mean_chance":0.8359065817900602,"mean_uniform":0.7353737021130771,"mean_won":true,"var_chance":0.996293540937008,"var_uniform":0.5671987927041277,"var_won":true,"earned":{"reports":"1/4"},"bayes_mean":50.0,"bayes_sd":22.360679774997898,"red_ball_pay":0.01}');
INSERT INTO "belieflab_answer" VALUES(1,9,'{"screen":"report","at":1798882097.4042282,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"task":1,"red_balls":51,"dollar_urn":true,"first_draws":"RB","second_draws":"BRBBB","urn_name":"C","position":2,"second":true,"mean":40.0,"sd":5.5,"moves":6,"a":31.335537190082647,"b":47.00330578512397,"d":0.5964573555833171,"d1":0.16606969601093452,"d2":0.5080598934538556,"prize":0.125,"mean_chance":0.9614045074372101,"mean_uniform":0.12123751109189218,"mean_won":true,"var_chance":0.9876995718831656,"var_uniform":0.36268350466420707,"var_won":true,"earned":{"reports":"1/4","red_balls":"51/100"},"bayes_mean":33.33333333333333,"bayes_sd":14.9071198499986,"red_ball_pay":0.01}');
INSERT INTO "belieflab_answer" VALUES(1,10,'{"screen":"reveal","at":1798882097.4081433,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(2,0,'{"screen":"instructions","at":1798882097.4803543,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(2,1,'{"screen":"sequence","at":1798882097.4842348,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"practice":true,"prices":[873.99,818.99,1058.0,1138.99,1035.0,672.99],"condition":"demo","payoff_scheme":"money","rewards":"0.12 0.08 0.04"}');
INSERT INTO "belieflab_answer" VALUES(2,2,'{"screen":"price","at":1798882097.4882004,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"practice":true,"position":1,"action":"pass"}');
INSERT INTO "belieflab_answer" VALUES(2,3,'{"screen":"price","at":1798882097.4922402,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"practice":true,"position":2,"action":"pass"}');
INSERT INTO "belieflab_answer" VALUES(2,4,'{"screen":"price","at":1798882097.496141,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"practice":true,"position":3,"action":"pass"}');
INSERT INTO "belieflab_answer" VALUES(2,5,'{"screen":"price","at":1798882097.5002184,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"practice":true,"position":4,"action":"pass"}');
INSERT INTO "belieflab_answer" VALUES(2,6,'{"screen":"price","at":1798882097.504182,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"practice":true,"position":5,"action":"pass"}');
INSERT INTO "belieflab_answer" VALUES(2,7,'{"screen":"price","at":1798882097.5082114,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"practice":true,"position":6,"action":"take","reward":0.12}');
INSERT INTO "belieflab_answer" VALUES(2,8,'{"screen":"feedback","at":1798882097.5121565,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"practice":true}');
INSERT INTO "belieflab_answer" VALUES(2,9,'{"screen":"quiz","at":1798882097.516239,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"choices":{"passed":"c","last":"a","money":"b"},"wrong":[]}');
INSERT INTO "belieflab_answer" VALUES(2,10,'{"screen":"ready","at":1798882097.5201464,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(2,11,'{"screen":"sequence","at":1798882097.5229273,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"sequence":1,"sequence_id":"set6_seq1","prices":[806.99,600.0,652.99,1178.96,1020.76,423.76],"condition":"demo","payoff_scheme":"money","rewards":"0.12 0.08 0.04"}');
INSERT INTO "belieflab_answer" VALUES(2,12,'{"screen":"price","at":1798882097.5282156,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"sequence":1,"sequence_id":"set6_seq1","position":1,"action":"pass"}');
INSERT INTO "belieflab_answer" VALUES(2,13,'{"screen":"price","at":1798882097.5321152,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"sequence":1,"sequence_id":"set6_seq1","position":2,"action":"pass"}');
INSERT INTO "belieflab_answer" VALUES(2,14,'{"screen":"price","at":1798882097.5361922,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"sequence":1,"sequence_id":"set6_seq1","position":3,"action":"pass"}');
INSERT INTO "belieflab_answer" VALUES(2,15,'{"screen":"price","at":1798882097.540189,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"sequence":1,"sequence_id":"set6_seq1","position":4,"action":"pass"}');
INSERT INTO "belieflab_answer" VALUES(2,16,'{"screen":"price","at":1798882097.5442414,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"sequence":1,"sequence_id":"set6_seq1","position":5,"action":"pass"}');
INSERT INTO "belieflab_answer" VALUES(2,17,'{"screen":"price","at":1798882097.5481641,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"sequence":1,"sequence_id":"set6_seq1","position":6,"action":"take","reward":0.12,"earned":{"prices":"3/25"}}');
INSERT INTO "belieflab_answer" VALUES(2,18,'{"screen":"feedback","at":1798882097.5522122,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"sequence":1,"sequence_id":"set6_seq1"}');
INSERT INTO "belieflab_answer" VALUES(3,0,'{"screen":"instructions","at":1798882097.6233034,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(3,1,'{"screen":"predict","at":1798882097.6283436,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"block":"unknown","trial":0,"trials":1,"practice":true,"rates":[0.25,0.5,0.75],"weights":[1.0,1.0,1.0],"draws":"B","length":2,"true_rate":0.5,"next_draw":"B","next_red":65,"top_rate":62}');
INSERT INTO "belieflab_answer" VALUES(3,2,'{"screen":"outcome","at":1798882097.6322384,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(3,3,'{"screen":"quiz","at":1798882097.6362176,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"choices":{"unknown_same":"a","unknown_back":"c"},"wrong":[]}');
INSERT INTO "belieflab_answer" VALUES(3,4,'{"screen":"ready","at":1798882097.6401808,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(3,5,'{"screen":"predict","at":1798882097.6442118,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"block":"unknown","trial":1,"trials":1,"practice":false,"rates":[0.25,0.5,0.75],"weights":[1.0,1.0,1.0],"draws":"R","length":3,"true_rate":0.5,"next_draw":"R","next_red":69,"top_rate":26,"reports":[{"question":"next_red","report":69,"outcome":true,"bayes":58.3333333333,"believer_4":44.4444444444,"chance":0.9038999999999999,"uniform":0.6577539063113986,"won":true},{"question":"top_rate","report":26,"outcome":false,"bayes":50.0,"believer_4":50.0,"chance":0.9324,"uniform":0.045704588299737,"won":true}],"prize":0.05,"earned":{"predictions":"1/10"}}');
INSERT INTO "belieflab_answer" VALUES(3,6,'{"screen":"predict","at":1798882097.6483407,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"block":"unknown","trial":1,"trials":1,"practice":false,"rates":[0.25,0.5,0.75],"weights":[1.0,1.0,1.0],"draws":"RR","length":3,"true_rate":0.5,"next_draw":"R","next_red":77,"top_rate":70,"reports":[{"question":"next_red","report":77,"outcome":true,"bayes":64.2857142857,"believer_4":68.75,"chance":0.9471,"uniform":0.4030424805690457,"won":true},{"question":"top_rate","report":70,"outcome":false,"bayes":64.2857142857,"believer_4":75.0,"chance":0.51,"uniform":0.5595918437189472,"won":false}],"prize":0.05,"earned":{"predictions":"1/20"}}');
INSERT INTO "belieflab_answer" VALUES(3,7,'{"screen":"outcome","at":1798882097.650476,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(4,0,'{"screen":"instructions","at":1798882097.8396895,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(4,1,'{"screen":"report","at":1798882097.8412728,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"practice":true,"mean":98.0,"sd":1.9,"moves":28}');
INSERT INTO "belieflab_answer" VALUES(4,2,'{"screen":"report","at":1798882097.846633,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"practice":true,"mean":66.0,"sd":12.9,"moves":27}');
INSERT INTO "belieflab_answer" VALUES(4,3,'{"screen":"practice-result","at":1798882097.8521152,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(4,4,'{"screen":"quiz","at":1798882097.8536284,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"choices":{"replacement":"b","same_urn":"a","uncertainty":"c","honest":"b","dollar":"a"},"wrong":[]}');
INSERT INTO "belieflab_answer" VALUES(4,5,'{"screen":"ready","at":1798882097.8568096,"response_ms":0,"shown_ms":4000,"tab_hidden":false}');
INSERT INTO "belieflab_answer" VALUES(4,6,'{"screen":"report","at":1798882097.8641253,"response_ms":0,"shown_ms":4000,"tab_hidden":false,"task":1,"red_balls":51,"dollar_urn":true,"first_draws":"RB","second_draws":"BRBBB","urn_name":"A","position":1,"second":false,"mean":28.0,"sd":13.4,"moves":10,"a":2.86368456226331,"b":7.363760302962796,"d":0.4830453064193573,"d1":0.686020225854065,"d2":0.4204472897696774,"prize":0.125,"mean_chance":0.9587726035410693,"mean_uniform":0.5983230270604196,"mean_won":true,"var_chance":0.9988016643924015,"var_uniform":0.44825541899080235,"var_won":true,"earned":{"reports":"1/4"},"bayes_mean":50.0,"bayes_sd":22.360679774997898,"red_ball_pay":0.01}');
CREATE TABLE belieflab_format (
	version INTEGER NOT NULL
);
INSERT INTO "belieflab_format" VALUES(1);
CREATE TABLE belieflab_run (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	session_id INTEGER NOT NULL, 
	participant_id INTEGER NOT NULL, 
	task VARCHAR(40) NOT NULL, 
	arrival INTEGER NOT NULL, 
	quiz_attempts INTEGER NOT NULL, 
	condition VARCHAR(80) NOT NULL, 
	status VARCHAR(20) NOT NULL, 
	tally TEXT NOT NULL, 
	UNIQUE (participant_id, task), 
	UNIQUE (session_id, task, arrival), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE, 
	FOREIGN KEY(participant_id) REFERENCES otree_participant (id) ON DELETE CASCADE
);
INSERT INTO "belieflab_run" VALUES(1,1,1,'urn_task',0,0,'','finished','{"earned":{"reports":"7/8","red_balls":"51/100"},"progress":1.0,"last_seen":1798882097.4081433,"quiz_failures":0,"attention_failures":0,"decisions":4,"hasty":4,"reports":4,"distinct":["28.0","97.0"]}');
INSERT INTO "belieflab_run" VALUES(2,1,1,'optimal_stopping',0,0,'demo','finished','{"earned":{"prices":"3/25"},"progress":1.0,"last_seen":1798882097.5522122,"quiz_failures":0,"attention_failures":0,"decisions":5,"hasty":5,"reports":0,"distinct":[]}');
INSERT INTO "belieflab_run" VALUES(3,1,1,'law_small_numbers',0,0,'','finished','{"earned":{"predictions":"3/20"},"progress":1.0,"last_seen":1798882097.650476,"quiz_failures":0,"attention_failures":0,"decisions":2,"hasty":2,"reports":2,"distinct":["69","77"]}');
INSERT INTO "belieflab_run" VALUES(4,1,2,'urn_task',1,0,'','unfinished','{"earned":{"reports":"1/4"},"progress":0.25,"last_seen":1798882097.8641253,"quiz_failures":0,"attention_failures":0,"decisions":1,"hasty":1,"reports":1,"distinct":["28.0"]}');
CREATE TABLE belieflab_setup (
	session_id INTEGER NOT NULL, 
	seed VARCHAR(64) NOT NULL, 
	designs TEXT NOT NULL, 
	PRIMARY KEY (session_id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "belieflab_setup" VALUES(1,'4d66b360807d82876b72d58255414901','{"study": {"minutes": 3.0, "quiz_attempts": 0, "round_up_to": "0.0", "prolific": false, "code_finished": "REPLACE", "code_no_consent": "REPLACE", "code_failed_quiz": "REPLACE", "currency": "USD", "decimals": 2, "language": "en"}, "urn_task": {"count": 2, "dollar_share": 0.5, "first_draws": [1, 2, 3], "second_draws": [3, 5, 7], "report_budget": "1.0", "red_ball_pay": "0.01", "seed": 6, "tour": false, "must_identify": false}, "optimal_stopping": {"conditions": [{"name": "demo", "ratings": false, "attention_checks": 0, "payoff": "money", "pace": "self", "squares": false, "sequences": 1, "options": 6, "sets": 10}], "product": "two-year smartphone contract", "price_file": "synthetic", "price_currency": "GBP", "money": ["0.12", "0.08", "0.04"], "stars": [5, 3, 1], "intro_seconds": 6.0, "price_seconds": 4.0, "feedback_seconds": 3.0, "seed": 1, "prices": [359.99, 393.99, 423.76, 447.96, 471.0, 492.76, 515.96, 535.99, 551.76, 567.99, 587.96, 600.0, 612.0, 625.99, 641.96, 652.99, 663.99, 672.99, 683.99, 693.99, 699.76, 710.96, 718.0, 727.99, 730.99, 740.99, 747.99, 749.99, 758.96, 763.99, 765.0, 772.96, 773.99, 781.0, 784.96, 787.96, 792.96, 799.96, 802.76, 806.99, 814.99, 818.99, 825.76, 830.0, 836.96, 845.96, 852.0, 859.99, 866.76, 873.99, 887.76, 892.99, 905.76, 914.0, 927.0, 933.99, 946.96, 955.99, 964.99, 978.96, 990.0, 1000.96, 1010.99, 1020.76, 1035.0, 1042.99, 1058.0, 1068.0, 1077.99, 1089.76, 1095.96, 1107.0, 1118.99, 1125.96, 1138.99, 1149.76, 1163.96, 1178.96, 1193.0, 1210.76, 1227.76, 1257.76, 1295.96, 1340.99, 1395.76, 1453.99, 1517.99, 1588.99, 1673.0, 1764.0]}, "law_small_numbers": {"blocks": ["unknown"], "known_urns": 3, "known_draws": 4, "unknown_urns": 1, "unknown_draws": 2, "market_stocks": 4, "market_months": 4, "urn_rates": [0.25, 0.5, 0.75], "urn_weights": [1.0, 1.0, 1.0], "market_rates": [0.0, 0.5, 1.0], "market_weights": [1.0, 5.0, 1.0], "prize": "0.05"}}');
CREATE TABLE belieflab_visit (
	participant_id INTEGER NOT NULL, 
	status VARCHAR(20) NOT NULL, 
	arrived FLOAT NOT NULL, 
	ended FLOAT, 
	prolific_study VARCHAR(64) NOT NULL, 
	prolific_submission VARCHAR(64) NOT NULL, 
	PRIMARY KEY (participant_id), 
	FOREIGN KEY(participant_id) REFERENCES otree_participant (id) ON DELETE CASCADE
);
INSERT INTO "belieflab_visit" VALUES(1,'finished',1.79888209717337942128e+09,1.79888209768970322608e+09,'','');
INSERT INTO "belieflab_visit" VALUES(2,'unfinished',1798882097.75701,NULL,'','');
CREATE TABLE belieflab_wording (
	session_id INTEGER NOT NULL, 
	digest VARCHAR(64) NOT NULL, 
	name VARCHAR(200) NOT NULL, 
	html TEXT NOT NULL, 
	first_shown FLOAT NOT NULL, 
	PRIMARY KEY (session_id, digest), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
CREATE TABLE law_small_numbers_group (
	id INTEGER NOT NULL, 
	id_in_subsession INTEGER, 
	round_number INTEGER, 
	subsession_id INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(subsession_id) REFERENCES law_small_numbers_subsession (id) ON DELETE CASCADE, 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "law_small_numbers_group" VALUES(1,1,1,1,1);
CREATE TABLE law_small_numbers_player (
	id INTEGER NOT NULL, 
	id_in_group INTEGER, 
	_payoff TEXT, 
	round_number INTEGER, 
	_role VARCHAR NOT NULL, 
	subsession_id INTEGER, 
	group_id INTEGER, 
	participant_id INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(subsession_id) REFERENCES law_small_numbers_subsession (id) ON DELETE CASCADE, 
	FOREIGN KEY(group_id) REFERENCES law_small_numbers_group (id), 
	FOREIGN KEY(participant_id) REFERENCES otree_participant (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "law_small_numbers_player" VALUES(1,1,'0',1,'',1,1,1,1);
INSERT INTO "law_small_numbers_player" VALUES(2,2,'0',1,'',1,1,2,1);
CREATE TABLE law_small_numbers_subsession (
	id INTEGER NOT NULL, 
	round_number INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "law_small_numbers_subsession" VALUES(1,1,1);
CREATE TABLE optimal_stopping_group (
	id INTEGER NOT NULL, 
	id_in_subsession INTEGER, 
	round_number INTEGER, 
	subsession_id INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(subsession_id) REFERENCES optimal_stopping_subsession (id) ON DELETE CASCADE, 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "optimal_stopping_group" VALUES(1,1,1,1,1);
CREATE TABLE optimal_stopping_player (
	id INTEGER NOT NULL, 
	id_in_group INTEGER, 
	_payoff TEXT, 
	round_number INTEGER, 
	_role VARCHAR NOT NULL, 
	subsession_id INTEGER, 
	group_id INTEGER, 
	participant_id INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(subsession_id) REFERENCES optimal_stopping_subsession (id) ON DELETE CASCADE, 
	FOREIGN KEY(group_id) REFERENCES optimal_stopping_group (id), 
	FOREIGN KEY(participant_id) REFERENCES otree_participant (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "optimal_stopping_player" VALUES(1,1,'0',1,'',1,1,1,1);
INSERT INTO "optimal_stopping_player" VALUES(2,2,'0',1,'',1,1,2,1);
CREATE TABLE optimal_stopping_subsession (
	id INTEGER NOT NULL, 
	round_number INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "optimal_stopping_subsession" VALUES(1,1,1);
CREATE TABLE otree_chatmessage (
	id INTEGER NOT NULL, 
	channel VARCHAR(255), 
	participant_id INTEGER, 
	nickname VARCHAR(255), 
	body TEXT, 
	timestamp FLOAT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(participant_id) REFERENCES otree_participant (id) ON DELETE CASCADE
);
CREATE TABLE otree_completedgbatwaitpage (
	id INTEGER NOT NULL, 
	page_index INTEGER, 
	id_in_subsession INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
CREATE TABLE otree_completedgroupwaitpage (
	id INTEGER NOT NULL, 
	page_index INTEGER, 
	group_id INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
CREATE TABLE otree_completedsubsessionwaitpage (
	id INTEGER NOT NULL, 
	page_index INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
CREATE TABLE otree_pagetimebatch (
	id INTEGER NOT NULL, 
	text TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "otree_pagetimebatch" VALUES(1,'1niv39hs,1,o98xe80v,0,,InitializeParticipant,1798882097,1,0,0
');
CREATE TABLE otree_participant (
	id INTEGER NOT NULL, 
	_vars TEXT, 
	session_id INTEGER, 
	label VARCHAR(100), 
	id_in_session INTEGER, 
	payoff TEXT, 
	status VARCHAR(50) NOT NULL, 
	time_started_utc VARCHAR(50), 
	mturk_assignment_id VARCHAR(50), 
	mturk_worker_id VARCHAR(50), 
	_index_in_pages INTEGER, 
	_monitor_note_json VARCHAR(300), 
	code VARCHAR(16) NOT NULL, 
	_session_code VARCHAR(16), 
	visited BOOLEAN, 
	_last_page_timestamp INTEGER, 
	_last_request_timestamp INTEGER, 
	is_on_wait_page BOOLEAN, 
	_current_page_name VARCHAR(200), 
	_current_app_name VARCHAR(200), 
	_round_number INTEGER, 
	_current_form_page_url VARCHAR(500), 
	_max_page_index INTEGER, 
	_is_bot BOOLEAN, 
	is_browser_bot BOOLEAN, 
	_timeout_expiration_time FLOAT, 
	_timeout_page_index INTEGER, 
	_waitpage_is_connected BOOLEAN, 
	_waitpage_tab_hidden BOOLEAN, 
	_gbat_page_index INTEGER, 
	_gbat_grouped BOOLEAN, 
	PRIMARY KEY (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE, 
	CHECK (visited IN (0, 1)), 
	CHECK (is_on_wait_page IN (0, 1)), 
	CHECK (_is_bot IN (0, 1)), 
	CHECK (is_browser_bot IN (0, 1)), 
	CHECK (_waitpage_is_connected IN (0, 1)), 
	CHECK (_waitpage_tab_hidden IN (0, 1)), 
	CHECK (_gbat_grouped IN (0, 1))
);
INSERT INTO "otree_participant" VALUES(1,'gAR9lC4=
',1,NULL,1,'1.66','','2027-01-02 09:28:17.141146',NULL,NULL,5,'[]','o98xe80v','1niv39hs',1,1798882097,1798882097,0,'Payment','payment',1,NULL,5,0,0,NULL,NULL,0,0,NULL,NULL);
INSERT INTO "otree_participant" VALUES(2,'gAR9lC4=
',1,NULL,2,'0','','2027-01-02 09:28:17.734926',NULL,NULL,2,'[]','wvf2nf7r','1niv39hs',1,1798882097,1798882097,0,'Urns','urn_task',1,NULL,5,0,0,NULL,NULL,0,0,NULL,NULL);
CREATE TABLE otree_participantvarsfromrest (
	id INTEGER NOT NULL, 
	participant_label VARCHAR(255), 
	room_name VARCHAR(255), 
	_json_data TEXT, 
	PRIMARY KEY (id)
);
CREATE TABLE otree_roomtosession (
	id INTEGER NOT NULL, 
	room_name VARCHAR(255), 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	UNIQUE (room_name), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
CREATE TABLE otree_session (
	id INTEGER NOT NULL, 
	_vars TEXT, 
	config TEXT, 
	label VARCHAR, 
	code VARCHAR(16) NOT NULL, 
	"mturk_HITId" VARCHAR(300), 
	"mturk_HITGroupId" VARCHAR(300), 
	is_mturk BOOLEAN, 
	mturk_use_sandbox BOOLEAN, 
	mturk_expiration FLOAT, 
	mturk_qual_id VARCHAR(50), 
	archived BOOLEAN, 
	comment TEXT, 
	_anonymous_code VARCHAR(20) NOT NULL, 
	is_demo BOOLEAN, 
	_admin_report_app_names TEXT, 
	_admin_report_num_rounds VARCHAR(255), 
	num_participants INTEGER, 
	_created INTEGER, 
	PRIMARY KEY (id), 
	CHECK (is_mturk IN (0, 1)), 
	CHECK (mturk_use_sandbox IN (0, 1)), 
	CHECK (archived IN (0, 1)), 
	CHECK (is_demo IN (0, 1))
);
INSERT INTO "otree_session" VALUES(1,'gAR9lC4=
','gASVIAUAAAAAAAB9lCiMEXBhcnRpY2lwYXRpb25fZmVllIwOb3RyZWUuY3VycmVuY3mUjBFSZWFsV29ybGRDdXJyZW5jeZSTlIwENS4wMJSFlFKUjBFzdHVkeV9yb3VuZF91cF90b5RHAAAAAAAAAACME3N0dWR5X3F1aXpfYXR0ZW1wdHOUSwCMFW51bV9kZW1vX3BhcnRpY2lwYW50c5RLA4wdcmVhbF93b3JsZF9jdXJyZW5jeV9wZXJfcG9pbnSURz/wAAAAAAAAjAl1cm5fY291bnSUSwKMEHVybl9kb2xsYXJfc2hhcmWURz/gAAAAAAAAjA91cm5fZmlyc3RfZHJhd3OUjAUxIDIgM5SMEHVybl9zZWNvbmRfZHJhd3OUjAUzIDUgN5SMEXVybl9yZXBvcnRfYnVkZ2V0lEc/8AAAAAAAAIwQdXJuX3JlZF9iYWxsX3BheZRHP4R64UeuFHuMCHVybl9zZWVklEsGjAh1cm5fdG91cpSJjBF1cm5fbXVzdF9pZGVudGlmeZSJjBNzdG9wcGluZ19jb25kaXRpb25zlIwiZGVtbzogdGltaW5nIHNlcXVlbmNlcz0xIG9wdGlvbnM9NpSMEHN0b3BwaW5nX3Byb2R1Y3SUjBx0d28teWVhciBzbWFydHBob25lIGNvbnRyYWN0lIwTc3RvcHBpbmdfcHJpY2VfZmlsZZSMCXN5bnRoZXRpY5SMF3N0b3BwaW5nX3ByaWNlX2N1cnJlbmN5lIwDR0JQlIwOc3RvcHBpbmdfbW9uZXmUjA4wLjEyIDAuMDggMC4wNJSMDnN0b3BwaW5nX3N0YXJzlIwFNSAzIDGUjBZzdG9wcGluZ19pbnRyb19zZWNvbmRzlEdAGAAAAAAAAIwWc3RvcHBpbmdfcHJpY2Vfc2Vjb25kc5RHQBAAAAAAAACMGXN0b3BwaW5nX2ZlZWRiYWNrX3NlY29uZHOUR0AIAAAAAAAAjA1zdG9wcGluZ19zZWVklEsBjBFwcmVkaWN0aW9uX2Jsb2Nrc5SMB3Vua25vd26UjBVwcmVkaWN0aW9uX2tub3duX3VybnOUSwOMFnByZWRpY3Rpb25fa25vd25fZHJhd3OUSwSMF3ByZWRpY3Rpb25fdW5rbm93bl91cm5zlEsBjBhwcmVkaWN0aW9uX3Vua25vd25fZHJhd3OUSwKMGHByZWRpY3Rpb25fbWFya2V0X3N0b2Nrc5RLBIwYcHJlZGljdGlvbl9tYXJrZXRfbW9udGhzlEsEjBRwcmVkaWN0aW9uX3Vybl9yYXRlc5SMDTAuMjUgMC41IDAuNzWUjBZwcmVkaWN0aW9uX3Vybl93ZWlnaHRzlIwFMSAxIDGUjBdwcmVkaWN0aW9uX21hcmtldF9yYXRlc5SMBzAgMC41IDGUjBlwcmVkaWN0aW9uX21hcmtldF93ZWlnaHRzlIwFMSA1IDGUjBBwcmVkaWN0aW9uX3ByaXpllEc/qZmZmZmZmowEbmFtZZSMBGRlbW+UjAxkaXNwbGF5X25hbWWUjCxEZW1vOiBhbGwgdGhyZWUgdGFza3MgaW4gYWJvdXQgdGhyZWUgbWludXRlc5SMDGFwcF9zZXF1ZW5jZZRdlCiMB3dlbGNvbWWUjAh1cm5fdGFza5SMEG9wdGltYWxfc3RvcHBpbmeUjBFsYXdfc21hbGxfbnVtYmVyc5SMB3BheW1lbnSUZYwNc3R1ZHlfbWludXRlc5RLA4wDZG9jlIwAlHUu
','','1niv39hs',NULL,NULL,0,1,NULL,'',0,NULL,'zisepone',0,'welcome','1',2,1.79888209700953292848e+09);
CREATE TABLE otree_taskqueuemessage (
	id INTEGER NOT NULL, 
	method VARCHAR(50), 
	kwargs_json TEXT, 
	epoch_time INTEGER, 
	PRIMARY KEY (id)
);
CREATE TABLE payment_group (
	id INTEGER NOT NULL, 
	id_in_subsession INTEGER, 
	round_number INTEGER, 
	subsession_id INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(subsession_id) REFERENCES payment_subsession (id) ON DELETE CASCADE, 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "payment_group" VALUES(1,1,1,1,1);
CREATE TABLE payment_player (
	id INTEGER NOT NULL, 
	id_in_group INTEGER, 
	_payoff TEXT, 
	round_number INTEGER, 
	_role VARCHAR NOT NULL, 
	subsession_id INTEGER, 
	group_id INTEGER, 
	participant_id INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(subsession_id) REFERENCES payment_subsession (id) ON DELETE CASCADE, 
	FOREIGN KEY(group_id) REFERENCES payment_group (id), 
	FOREIGN KEY(participant_id) REFERENCES otree_participant (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "payment_player" VALUES(1,1,'1.66',1,'',1,1,1,1);
INSERT INTO "payment_player" VALUES(2,2,'0',1,'',1,1,2,1);
CREATE TABLE payment_subsession (
	id INTEGER NOT NULL, 
	round_number INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "payment_subsession" VALUES(1,1,1);
CREATE TABLE urn_task_group (
	id INTEGER NOT NULL, 
	id_in_subsession INTEGER, 
	round_number INTEGER, 
	subsession_id INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(subsession_id) REFERENCES urn_task_subsession (id) ON DELETE CASCADE, 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "urn_task_group" VALUES(1,1,1,1,1);
CREATE TABLE urn_task_player (
	id INTEGER NOT NULL, 
	id_in_group INTEGER, 
	_payoff TEXT, 
	round_number INTEGER, 
	_role VARCHAR NOT NULL, 
	subsession_id INTEGER, 
	group_id INTEGER, 
	participant_id INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(subsession_id) REFERENCES urn_task_subsession (id) ON DELETE CASCADE, 
	FOREIGN KEY(group_id) REFERENCES urn_task_group (id), 
	FOREIGN KEY(participant_id) REFERENCES otree_participant (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "urn_task_player" VALUES(1,1,'0',1,'',1,1,1,1);
INSERT INTO "urn_task_player" VALUES(2,2,'0',1,'',1,1,2,1);
CREATE TABLE urn_task_subsession (
	id INTEGER NOT NULL, 
	round_number INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "urn_task_subsession" VALUES(1,1,1);
CREATE TABLE welcome_group (
	id INTEGER NOT NULL, 
	id_in_subsession INTEGER, 
	round_number INTEGER, 
	subsession_id INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(subsession_id) REFERENCES welcome_subsession (id) ON DELETE CASCADE, 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "welcome_group" VALUES(1,1,1,1,1);
CREATE TABLE welcome_player (
	id INTEGER NOT NULL, 
	id_in_group INTEGER, 
	_payoff TEXT, 
	round_number INTEGER, 
	_role VARCHAR NOT NULL, 
	consent BOOLEAN, 
	subsession_id INTEGER, 
	group_id INTEGER, 
	participant_id INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	CHECK (consent IN (0, 1)), 
	FOREIGN KEY(subsession_id) REFERENCES welcome_subsession (id) ON DELETE CASCADE, 
	FOREIGN KEY(group_id) REFERENCES welcome_group (id), 
	FOREIGN KEY(participant_id) REFERENCES otree_participant (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "welcome_player" VALUES(1,1,'0',1,'',1,1,1,1,1);
INSERT INTO "welcome_player" VALUES(2,2,'0',1,'',1,1,1,2,1);
CREATE TABLE welcome_subsession (
	id INTEGER NOT NULL, 
	round_number INTEGER, 
	session_id INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(session_id) REFERENCES otree_session (id) ON DELETE CASCADE
);
INSERT INTO "welcome_subsession" VALUES(1,1,1);
CREATE INDEX ix_otree_session_archived ON otree_session (archived);
CREATE UNIQUE INDEX ix_otree_session_code ON otree_session (code);
CREATE INDEX ix_otree_session__anonymous_code ON otree_session (_anonymous_code);
CREATE INDEX ix_otree_participant_visited ON otree_participant (visited);
CREATE UNIQUE INDEX ix_otree_participant_code ON otree_participant (code);
CREATE INDEX ix_otree_participant__index_in_pages ON otree_participant (_index_in_pages);
CREATE INDEX ix_welcome_subsession_round_number ON welcome_subsession (round_number);
CREATE INDEX ix_urn_task_subsession_round_number ON urn_task_subsession (round_number);
CREATE INDEX ix_optimal_stopping_subsession_round_number ON optimal_stopping_subsession (round_number);
CREATE INDEX ix_law_small_numbers_subsession_round_number ON law_small_numbers_subsession (round_number);
CREATE INDEX ix_payment_subsession_round_number ON payment_subsession (round_number);
CREATE INDEX ix_welcome_group_round_number ON welcome_group (round_number);
CREATE INDEX ix_welcome_group_id_in_subsession ON welcome_group (id_in_subsession);
CREATE INDEX ix_urn_task_group_id_in_subsession ON urn_task_group (id_in_subsession);
CREATE INDEX ix_urn_task_group_round_number ON urn_task_group (round_number);
CREATE INDEX ix_optimal_stopping_group_id_in_subsession ON optimal_stopping_group (id_in_subsession);
CREATE INDEX ix_optimal_stopping_group_round_number ON optimal_stopping_group (round_number);
CREATE INDEX ix_law_small_numbers_group_id_in_subsession ON law_small_numbers_group (id_in_subsession);
CREATE INDEX ix_law_small_numbers_group_round_number ON law_small_numbers_group (round_number);
CREATE INDEX ix_payment_group_id_in_subsession ON payment_group (id_in_subsession);
CREATE INDEX ix_payment_group_round_number ON payment_group (round_number);
CREATE INDEX ix_welcome_player_round_number ON welcome_player (round_number);
CREATE INDEX ix_welcome_player_id_in_group ON welcome_player (id_in_group);
CREATE INDEX ix_urn_task_player_id_in_group ON urn_task_player (id_in_group);
CREATE INDEX ix_urn_task_player_round_number ON urn_task_player (round_number);
CREATE INDEX ix_optimal_stopping_player_id_in_group ON optimal_stopping_player (id_in_group);
CREATE INDEX ix_optimal_stopping_player_round_number ON optimal_stopping_player (round_number);
CREATE INDEX ix_law_small_numbers_player_round_number ON law_small_numbers_player (round_number);
CREATE INDEX ix_law_small_numbers_player_id_in_group ON law_small_numbers_player (id_in_group);
CREATE INDEX ix_payment_player_round_number ON payment_player (round_number);
CREATE INDEX ix_payment_player_id_in_group ON payment_player (id_in_group);
CREATE INDEX by_label_otree_session ON otree_session (label);
CREATE INDEX by_session_id_law_small_numbers_subsession ON law_small_numbers_subsession (session_id);
CREATE INDEX by_session_id_optimal_stopping_subsession ON optimal_stopping_subsession (session_id);
CREATE INDEX by_session_id_otree_completedgbatwaitpage ON otree_completedgbatwaitpage (session_id);
CREATE INDEX by_session_id_otree_completedgroupwaitpage ON otree_completedgroupwaitpage (session_id);
CREATE INDEX by_session_id_otree_completedsubsessionwaitpage ON otree_completedsubsessionwaitpage (session_id);
CREATE INDEX by_session_id_otree_participant ON otree_participant (session_id);
CREATE INDEX by_label_otree_participant ON otree_participant (label);
CREATE INDEX by_session_id_otree_roomtosession ON otree_roomtosession (session_id);
CREATE INDEX by_session_id_payment_subsession ON payment_subsession (session_id);
CREATE INDEX by_session_id_urn_task_subsession ON urn_task_subsession (session_id);
CREATE INDEX by_session_id_welcome_subsession ON welcome_subsession (session_id);
CREATE INDEX by_session_id_law_small_numbers_group ON law_small_numbers_group (session_id);
CREATE INDEX by_session_id_optimal_stopping_group ON optimal_stopping_group (session_id);
CREATE INDEX by_participant_id_otree_chatmessage ON otree_chatmessage (participant_id);
CREATE INDEX by_session_id_payment_group ON payment_group (session_id);
CREATE INDEX by_session_id_urn_task_group ON urn_task_group (session_id);
CREATE INDEX by_session_id_welcome_group ON welcome_group (session_id);
CREATE INDEX by_participant_id_law_small_numbers_player ON law_small_numbers_player (participant_id);
CREATE INDEX by_session_id_law_small_numbers_player ON law_small_numbers_player (session_id);
CREATE INDEX by_participant_id_optimal_stopping_player ON optimal_stopping_player (participant_id);
CREATE INDEX by_session_id_optimal_stopping_player ON optimal_stopping_player (session_id);
CREATE INDEX by_participant_id_payment_player ON payment_player (participant_id);
CREATE INDEX by_session_id_payment_player ON payment_player (session_id);
CREATE INDEX by_participant_id_urn_task_player ON urn_task_player (participant_id);
CREATE INDEX by_session_id_urn_task_player ON urn_task_player (session_id);
CREATE INDEX by_participant_id_welcome_player ON welcome_player (participant_id);
CREATE INDEX by_session_id_welcome_player ON welcome_player (session_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('belieflab_run',4);
COMMIT;
