% A number from low to high that looks random, and is the same on every run.
function int: noise(int: salt, int: a, int: b, int: low, int: high) =
  let {
    int: mixed = (salt * 7919 + a * 104729 + b * 1299709 + 12345) mod 1000003;
    int: squared = (mixed * mixed + a * 31) mod 999983;
  } in low + ((squared * squared + b) mod 1000033) mod (high - low + 1);
