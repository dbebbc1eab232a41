/** The handler of `hosts/isolated.js`. It never pauses, and never looks at its signal. */
export default function countPrimes({ below = Infinity }) {
  let count = 0;
  for (let n = 2; n < below; n++) {
    let divisor = 2;
    while (divisor * divisor <= n && n % divisor) divisor++;
    if (divisor * divisor > n) count++;
  }
  return count;
}
