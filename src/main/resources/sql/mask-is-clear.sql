FALSE{{#columns}} OR ({{isClear}}){{/columns}}
