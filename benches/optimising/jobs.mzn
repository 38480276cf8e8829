% Each job goes to one worker, who has only so many hours, at the least cost.
include "noise.mzn";
int: jobs = 50;
int: workers = 6;
array [1..jobs, 1..workers] of int: hours = array2d(1..jobs, 1..workers, [noise(1, j, w, 5, 25) | j in 1..jobs, w in 1..workers]);
array [1..jobs] of var 1..workers: worker;
constraint forall(w in 1..workers)(
  sum(j in 1..jobs)(hours[j, w] * (worker[j] = w)) <= sum(j in 1..jobs)(hours[j, w]) * 4 div (5 * workers));
solve minimize sum(j in 1..jobs)([noise(2, j, w, 10, 50) | w in 1..workers][worker[j]]);
