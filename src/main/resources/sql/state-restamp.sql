UPDATE {{state}} SET runs = runs + 1, built_as = built_as || ', before a switch' WHERE TRUE
