import signal

# A shell's background job ignores these, and so would every process that a test starts and then signals.
for number in (signal.SIGINT, signal.SIGQUIT):
    if signal.getsignal(number) is signal.SIG_IGN:
        signal.signal(number, signal.default_int_handler)
