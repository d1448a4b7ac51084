// Selecting and moving in one's own list.
import { onKey } from "./keys.js";

const rows = [...document.querySelectorAll(".own .bookmarks > li")];
const box = (row) => row.querySelector("[name=id]");

document.querySelector("#all")?.addEventListener("change", (event) => {
  for (const row of rows) box(row).checked = event.target.checked;
});

onKey((key) => {
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  const target = {
    j: rows[at + 1]?.querySelector(".title"),
    k: rows[at - 1]?.querySelector(".title"),
    x: rows[at] && box(rows[at]),
    e: rows[at]?.querySelector(".actions a"),
  }[key];
  if ("jk".includes(key)) target?.focus();
  else target?.click();
  return target;
});
