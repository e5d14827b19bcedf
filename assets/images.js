// Saves one panel of the shared figure as an image of its own, at the present zoom.
(() => {
  const app = (window.rootunroot ??= {});

  app.saveImage = ({ figure: { data, layout }, panel }) => {
    const index = layout.annotations.findIndex((title) => title.name === panel);
    const suffix = index ? index + 1 : "";
    const onScreen = document.querySelector("#plots .js-plotly-plot")?.layout;
    const zoomed = onScreen?.uirevision === layout.uirevision ? onScreen : layout;
    const figure = {
      data: data.filter((t) => t.yaxis === `y${suffix}`).map((t) => ({ ...t, yaxis: "y" })),
      layout: {
        template: layout.template,
        margin: { l: 76, r: 36, t: 56, b: 56 },
        font: { size: 15 },
        xaxis: { ...layout.xaxis, range: [...zoomed.xaxis.range], anchor: "y" },
        yaxis: { ...layout[`yaxis${suffix}`], domain: [0, 1], nticks: 7 },
        annotations: [{ ...layout.annotations[index], y: 1.02, xshift: 0 }],
      },
    };
    const size = { width: 1100, height: 480, scale: 2 };
    Plotly.downloadImage(figure, { format: "png", filename: `rootunroot-${panel}`, ...size });
  };
})();
