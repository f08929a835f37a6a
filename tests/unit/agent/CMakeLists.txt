segue_test(agent segue_agent)
