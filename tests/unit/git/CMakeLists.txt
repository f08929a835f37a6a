segue_test(git segue_git)
