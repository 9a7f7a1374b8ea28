// Condenses the results of one test into one graph.

/** Each graph goes before the first of its `members`, and takes their place. */
function condensedGraphs(view) {
  if (!view.has("condense")) return [];
  const shown = new Set(view.results);
  return prepared.families
    .map(({ id, title, results: positions }) => ({
      id: `condensed-${id}`,
      title,
      members: positions.map((position) => results[position]).filter((result) => shown.has(result)),
    }))
    .filter(({ members }) => members.length > 1);
}

function drawCondensed({ members, ...caption }, view) {
  const drawn = members.map((result) => barsOf(result, view));
  const groups = drawn.map(({ bars }, position) => ({ heading: members[position].description, bars }));
  members[0].figure.before(newBarGraph(caption, drawn[0].scale, groups, view));
}
