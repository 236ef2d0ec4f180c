// Starts the parts of "Explore", and chooses the method that they show.

import { go, watch } from "./address.js";
import { drawCharts } from "./charts.js";
import { startClusters } from "./clusters.js";
import { choosing, currentMethod, data, keyOf, nameOf } from "./collection.js";
import { startDialog } from "./dialog.js";
import { all, one } from "./dom.js";
import { startMap } from "./map.js";
import { drawOddities } from "./oddities.js";
import { startSearch } from "./search.js";

/** @param {string} word */
const forShell = (word) => (/^[\w=.,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function startMethods() {
  const chooser = one("#method", HTMLSelectElement);
  /** @type {Record<string, string | undefined>} */
  const scores = JSON.parse(chooser.dataset.scores ?? "{}");
  for (const method of data.methods) {
    const words = [nameOf(method), scores[keyOf(method)]].filter(Boolean).join(" · ");
    chooser.append(new Option(words, keyOf(method)));
  }
  chooser.onchange = () =>
    go({ part: partInView(), ...choosing(data.methods[chooser.selectedIndex]) });
  watch(["method"], () => {
    const method = currentMethod();
    chooser.value = keyOf(method);
    for (const each of all("#export .method")) {
      each.textContent = `--feature ${forShell(method.feature)} --algorithm ${forShell(method.algorithm)}`;
    }
    drawCharts(method);
  });
}

/** The list of methods stays in view over them all, and a link should open where the reader was. */
function partInView() {
  const parts = all("#clusters, #map, #charts");
  return (
    parts.findLast((each) => each.getBoundingClientRect().top < innerHeight / 3)?.id ?? "explore"
  );
}

export function startExplorer() {
  if (data.methods.length) {
    startMethods();
    startSearch();
    startClusters();
    startMap();
  } else {
    for (const part of all("#explore > .controls, #clusters, #map, #charts")) part.hidden = true;
  }
  drawOddities();
  startDialog();
  one("#explore").dataset.ready = "";
}
