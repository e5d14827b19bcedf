// Fills a result's table from its cells. As Dash components they would take longer than the plots.
(() => {
  function row(tag, texts) {
    const line = document.createElement("tr");
    for (const text of texts) line.appendChild(document.createElement(tag)).textContent = text;
    return line;
  }

  function fill(table) {
    if (table.filledWith === table.dataset.cells) return;
    table.filledWith = table.dataset.cells;
    const [headings, ...rows] = JSON.parse(table.filledWith);
    table.replaceChildren();
    table.createTHead().append(row("th", headings));
    table.createTBody().append(...rows.map((texts) => row("td", texts)));
  }

  const fillAll = () => document.querySelectorAll("table[data-cells]").forEach(fill);
  const changes = { subtree: true, childList: true, attributeFilter: ["data-cells"] };
  new MutationObserver(fillAll).observe(document.body, changes);
})();
