{{! The keys are given once, as texts, and are read as the columns' types. }}
CREATE TEMP TABLE _cdc_erased AS SELECT {{givenKey}} AS _cdc_key FROM {{given}};
