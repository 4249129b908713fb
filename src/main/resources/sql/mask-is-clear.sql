(FALSE{{#columns}} OR ({{isClear}}){{/columns}}){{#until}} AND {{token}} < {{.}}{{/until}}
