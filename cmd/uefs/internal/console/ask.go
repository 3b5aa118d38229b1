package console

import (
	"fmt"
	"os"
	"os/signal"

	"golang.org/x/term"
)

// CanAsk reports whether a person is there to read a question and answer it.
func CanAsk() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

// AskSecret reads a line without showing it. It gives "" if the input has ended.
func (c *Console) AskSecret(question string) string {
	input := int(os.Stdin.Fd())
	before, err := term.GetState(input)
	if err != nil {
		return ""
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	fmt.Fprint(c.stderr, Message(question))
	answers := make(chan []byte, 1)
	go func() {
		answer, _ := term.ReadPassword(input)
		answers <- answer
	}()
	var answer []byte
	select {
	case answer = <-answers:
		fmt.Fprintln(c.stderr)
	case <-interrupts: // which must not leave the terminal without its echo
		_ = term.Restore(input, before)
		fmt.Fprintln(c.stderr)
		os.Exit(1)
	}
	return string(answer)
}

// HoldWindow waits for Enter if the window would close with the program, as one does
// that Explorer opened, before what it shows could be read.
func HoldWindow() {
	if ownsWindow() && CanAsk() {
		fmt.Fprint(os.Stderr, "\nPress Enter to close this window.")
		_, _ = os.Stdin.Read(make([]byte, 1))
	}
}
