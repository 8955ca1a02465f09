// Light or dark: the system's choice, until the reader makes another.

const STORED = "changegraph-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

export function watchTheme(button) {
  const systemTheme = () => (system.matches ? "dark" : "light");
  const apply = () => {
    const theme = localStorage.getItem(STORED) ?? systemTheme();
    document.documentElement.dataset.theme = theme;
    button.setAttribute("aria-pressed", theme === "dark");
    dispatchEvent(new Event("themechange"));
  };
  button.addEventListener("click", () => {
    const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    if (other === systemTheme()) localStorage.removeItem(STORED);
    else localStorage.setItem(STORED, other);
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}

/** The present value of one of base.css's colours, for drawing on a canvas. */
export function colour(name) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
