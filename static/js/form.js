// The posting form. Everything here is a convenience: saving never waits for any of it.
import { latestOnly } from "./requests.js";
import { suggestTags } from "./suggestions.js";
import { TagField } from "./tags.js";

const form = document.querySelector("#bookmark");
const { url, title, description, csrfmiddlewaretoken: token } = form.elements;
const suggest = suggestTags(form, new TagField(form.elements.tags, form.dataset.complete));

// Fields that were typed in, or came filled, are never overwritten.
const typed = new Set([title, description].filter((field) => field.value));
form.addEventListener("input", (event) => event.target !== url && typed.add(event.target));

const askPage = latestOnly();
async function fillFromPage() {
  const open = () => [title, description].filter((field) => !typed.has(field));
  if (!open().length) return;
  const page = await askPage(form.dataset.preview, { url: url.value, [token.name]: token.value }, "POST");
  if (!page) return;
  for (const field of open()) field.value = page[field.name];
  suggest();
}

const askSaved = latestOnly();
async function offerSaved() {
  const reply = await askSaved(form.dataset.lookUp, { url: url.value });
  const notice = document.querySelector("#already");
  notice.hidden = !reply?.edit;
  if (reply?.edit) notice.querySelector("a").href = reply.edit;
}

let settled = "";
function settle() {
  if (url.value === settled) return;
  settled = url.value;
  suggest();
  if (!form.dataset.lookUp) return;
  offerSaved();
  fillFromPage();
}

let pause;
url.addEventListener("input", (event) => {
  clearTimeout(pause);
  // Half-typed addresses are other people's pages, so typing waits for a pause.
  pause = setTimeout(settle, event.inputType === "insertFromPaste" ? 0 : 800);
});
url.addEventListener("change", settle);
for (const field of [title, description]) field.addEventListener("change", suggest);
settle();

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
