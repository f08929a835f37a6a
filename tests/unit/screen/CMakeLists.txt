segue_test(screen segue_screen)
