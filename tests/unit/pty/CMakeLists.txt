segue_test(pty segue_pty rapidcheck)
