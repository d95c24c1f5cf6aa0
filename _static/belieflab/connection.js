// The browser's half of the trial loop: send an answer until the server has acknowledged it.

const PATIENCE_MS = 5000; // without a reply for this long, the connection is taken for dead
const RETRY_MS = 1000;

/** `onStep` gets each new step; `onStatus` gets "ok", "offline", "server", "invalid" or "stale". */
export function connect(path, onStep, onStatus) {
  const url = `${location.protocol.replace("http", "ws")}//${location.host}${path}`;
  let socket, watchdog;
  let patience = PATIENCE_MS;
  let current = null; // the number of the step on screen
  let pending = null; // its answer, until the server moves on

  function open() {
    socket = new WebSocket(url);
    socket.onmessage = (event) => receive(JSON.parse(event.data));
    socket.onclose = () => reopen("offline");
    expectReply();
  }

  function reopen(status) {
    socket.onmessage = socket.onclose = null;
    socket.close();
    clearTimeout(watchdog);
    onStatus(status);
    setTimeout(open, RETRY_MS * (0.5 + Math.random()));
  }

  function expectReply() {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      patience = Math.min(2 * patience, 8 * PATIENCE_MS); // a busy server needs time, not more calls
      reopen("offline");
    }, patience);
  }

  function flush() {
    if (socket.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify(pending));
    expectReply();
  }

  function receive(reply) {
    clearTimeout(watchdog);
    patience = PATIENCE_MS;
    if (reply.error === "not_started") return location.reload();
    if (reply.error) return reopen("server");
    const refused = reply.refused === "invalid";
    if (reply.step !== current || refused) {
      [current, pending] = [reply.step, null];
      onStatus(reply.refused ?? "ok");
      onStep(reply);
    } else if (pending) flush();
    else onStatus("ok");
  }

  open();
  return function send(message) {
    if (message.step !== current || pending) return;
    pending = message;
    flush();
  };
}

/** Submit this oTree page and go to the next, waiting out any time that the server is away. */
export async function submitPage(fields, onStatus) {
  for (;;) {
    try {
      const signal = AbortSignal.timeout(6 * PATIENCE_MS);
      const response = await fetch(location.href, { method: "POST", body: fields, signal, redirect: "manual" });
      // This page's address redirects to wherever the participant now is.
      if (response.status < 500) return location.reload();
    } catch {
      // offline: try again
    }
    onStatus("offline");
    await new Promise((resolve) => setTimeout(resolve, 2 * RETRY_MS));
  }
}

export function showStatus(status) {
  for (const note of document.querySelectorAll("[data-status]")) {
    note.hidden = note.dataset.status !== status;
  }
}
