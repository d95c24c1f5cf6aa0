// For pages with an ordinary form: submitting survives a dropped connection.

import { showStatus, submitPage } from "./connection.js";

document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = new URLSearchParams(new FormData(event.target, event.submitter));
  event.target.inert = true;
  submitPage(fields, showStatus);
});
