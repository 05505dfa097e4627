// A file that is dropped on the page, or chosen. The server reads it, as it knows the formats.

import { Failure, upload } from "./api.js";
import { byId } from "./dom.js";
import { notify } from "./notice.js";
import { counted } from "./wording.js";

const TITLE_CHARS = 80;
let filed = [];

export function forget() {
  filed = [];
  byId("filed").replaceChildren();
  byId("filed").hidden = true;
}

// `job` shows the wait. `open` takes an article with its headline, and what to say of it.
export function listen(job, open) {
  const read = (file, encoding = "utf-8") =>
    job.run("Opening…", async (signal) => {
      const answer = await upload(file, encoding, signal).catch((failure) => {
        if (encoding !== "utf-8" || !failure.message.includes("--encoding")) throw failure;
        const offer = ["Open as Windows Western", () => read(file, "cp1252")];
        notify(`${file.name} isn't text in UTF-8. Save it as that, or paste its text.`, offer, "error");
      });
      if (answer) show(file.name, answer, open);
      return "";
    });
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  byId("open").addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", ({ target }) => {
    if (target.files.length) read(target.files[0]);
    target.value = "";
  });
  byId("filed").addEventListener("change", ({ target }) => open(filed[target.selectedIndex], "Opened another article."));
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    if (event.dataTransfer.files.length === 1) read(event.dataTransfer.files[0]);
    else notify("Drop one file at a time.", null, "error");
  });
}

function show(name, { results, more }, open) {
  const articles = results.filter(({ article }) => article.trim());
  if (!articles.length) throw new Failure(`${name} has no article in it.`);
  filed = articles;
  const titles = filed.map(({ article, headline }, index) => `${index + 1}. ${headline || article.slice(0, TITLE_CHARS)}`);
  byId("filed").replaceChildren(...titles.map((title) => new Option(title)));
  byId("filed").hidden = filed.length === 1;
  const several = ` Choose among its ${more ? "first " : ""}${counted(filed.length, "article")} above the text.`;
  open(filed[0], `Opened ${name}.${filed.length > 1 ? several : ""}`);
}
