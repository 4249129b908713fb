{{! No plan has this recipe, so the next merge stamps every row, and incremental readers start again. }}built_as = IF(built_as = '', '', built_as || ', restamp')
