segue_test(usage segue_usage)
