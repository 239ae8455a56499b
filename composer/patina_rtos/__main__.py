from patina_rtos.cli import program

program()
