segue_test(engine segue_engine)
