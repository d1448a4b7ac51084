import { onKey } from "./keys.js";

onKey((key) => {
  const target = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  target?.focus();
  target?.click();
  return target;
});

document.addEventListener("click", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (menu && !menu.contains(event.target)) menu.open = false;
});

if (document.querySelector("[data-close-window]")) window.close();
