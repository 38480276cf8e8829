export default {
  extends: "stylelint-config-standard",
  rules: { "declaration-block-single-line-max-declarations": null, "no-descending-specificity": null },
};
