// Five suggested tags under the tag field, each taken by a click or by Alt and its number.
import { element, latestOnly } from "./requests.js";

// Gives the function that asks for them anew.
export function suggestTags(form, field) {
  const list = form.querySelector("#suggestions");
  const ask = latestOnly();

  function row({ tag, reason }, place) {
    const keys = `Alt+${place + 1}`;
    const take = () => {
      field.take(tag);
      if (matchMedia("(hover)").matches) field.input.focus(); // On a phone that would raise the keyboard.
    };
    const properties = { type: "button", tabIndex: -1, ariaKeyShortcuts: keys, onclick: take };
    const parts = [element("b", {}, tag), element("small", {}, reason), element("kbd", { ariaHidden: true }, keys)];
    return element("li", {}, element("button", properties, ...parts));
  }

  async function refresh() {
    const { url, title, description } = form.elements;
    if (!url.value.trim()) return list.replaceChildren();
    const page = [url, title, description].map(({ name, value }) => [name, value.slice(0, name === "url" ? 8192 : 1000)]);
    const reply = await ask(form.dataset.suggest, [...page, ...field.tags.map((tag) => ["tag", tag])]);
    if (reply) list.replaceChildren(...reply.suggestions.map(row));
  }

  field.addEventListener("change", refresh);
  form.addEventListener("keydown", (event) => {
    const digit = event.altKey && !event.ctrlKey && event.code.match(/^Digit([1-5])$/);
    // On a Mac, Alt and a digit type characters such as #, so only an empty tag field gives those keys up.
    const typesCharacter = event.key !== digit?.[1] && (event.target !== field.input || field.input.value);
    const button = digit && !typesCharacter && list.children[digit[1] - 1]?.firstChild;
    if (!button) return;
    event.preventDefault();
    button.click();
  });
  return refresh;
}
