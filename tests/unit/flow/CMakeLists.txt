segue_test(flow segue_flow)
