sward_python_test(frozen-stored test_stored.py)
if(SWARD_RENDER AND NOT SWARD_SANITIZE)
    sward_python_test(frozen-interface test_interface.py)
endif()
