UPDATE {{state}} SET runs = runs + 1, {{>set-restamp}} WHERE TRUE
