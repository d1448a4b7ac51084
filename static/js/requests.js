// Gives a function that fetches JSON. It gives null if the request failed or a newer one has overtaken it.
export function latestOnly() {
  let controller;
  return async (address, parameters, method = "GET") => {
    controller?.abort();
    controller = new AbortController();
    const url = new URL(address, location.href);
    const options = { method, signal: controller.signal };
    const pairs = new URLSearchParams(parameters);
    if (method === "GET") for (const pair of pairs) url.searchParams.append(...pair);
    else options.body = pairs;
    try {
      const response = await fetch(url, options);
      return response.ok ? await response.json() : null;
    } catch {
      return null;
    }
  };
}

export function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}
