{{! Its lock keeps no write waiting. }}
SELECT set_config('lock_timeout', '5s', true);
ALTER PUBLICATION {{name}} ADD TABLE ONLY {{table}}
