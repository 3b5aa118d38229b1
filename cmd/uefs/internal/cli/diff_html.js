"use strict";
const filter = document.getElementById("filter");
const shown = document.getElementById("shown");
const entries = Array.from(document.querySelectorAll("section"));
let texts;
filter.hidden = false;
filter.addEventListener("input", () => {
  texts ??= entries.map(entry => entry.textContent.toLowerCase());
  const words = filter.value.toLowerCase().split(/\s+/).filter(word => word);
  entries.forEach((entry, i) => { entry.hidden = !words.every(word => texts[i].includes(word)); });
  const matches = entries.filter(entry => !entry.hidden).length;
  shown.textContent = words.length ? `${matches} of ${entries.length} match` : "";
});
