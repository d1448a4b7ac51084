// The posting form. Everything here is a convenience: saving never waits for any of it.
import { latestOnly } from "./requests.js";
import { TagField } from "./tags.js";

const form = document.querySelector("#bookmark");
const { url, title, description, csrfmiddlewaretoken: token } = form.elements;
new TagField(form.elements.tags, form.dataset.complete);

// Fields that were typed in, or came filled, are never overwritten.
const typed = new Set([title, description].filter((field) => field.value));
form.addEventListener("input", (event) => event.target !== url && typed.add(event.target));

const askPage = latestOnly();
async function fillFromPage() {
  const open = () => [title, description].filter((field) => !typed.has(field));
  if (!open().length) return;
  const page = await askPage(form.dataset.preview, { url: url.value, [token.name]: token.value }, "POST");
  if (page) for (const field of open()) field.value = page[field.name];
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
  if (url.value === settled || !form.dataset.lookUp) return;
  settled = url.value;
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
settle();

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
