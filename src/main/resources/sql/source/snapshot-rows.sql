SELECT {{#columns}}{{^-first}}, {{/-first}}{{value}} AS {{name}}{{/columns}} FROM {{table}}
