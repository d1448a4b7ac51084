// Calls act(key) for keys pressed outside text fields. It returns whether it used the key.
export function onKey(act) {
  document.addEventListener("keydown", (event) => {
    const typing = event.target.closest("input:not([type=checkbox]), textarea, select");
    if (!(typing || event.ctrlKey || event.metaKey || event.altKey) && act(event.key)) event.preventDefault();
  });
}
