SELECT set_config('lock_timeout', '5s', true);
ALTER PUBLICATION {{name}} DROP TABLE ONLY {{table}}
