segue_test(base segue_base)
