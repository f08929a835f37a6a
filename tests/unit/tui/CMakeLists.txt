segue_test(tui segue_tui)
