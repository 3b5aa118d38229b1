package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/internal/install"
)

// The exit statuses, which scripts rely on.
const (
	exitDone    = 0
	exitFailed  = 1
	exitUsage   = 2
	exitLeftOut = 3
)

// A failure is an error with its exit status. Its err is nil if all has been
// said already.
type failure struct {
	err    error
	status int
}

func (f failure) Error() string { return fmt.Sprint(f.err) }

var (
	errFailed  = failure{status: exitFailed}
	errLeftOut = failure{status: exitLeftOut}
)

func wrongUsage(err error) error { return install.OptionError{Err: err} }

// failureStatus is how a command reports an error. diff and conflicts keep 1 for
// "different".
func failureStatus(command *cobra.Command) int {
	if command.Name() == "diff" || command.Name() == "conflicts" {
		return exitUsage
	}
	return exitFailed
}

// classifying makes a command's errors failures. Every other error comes from
// the flags or the operands.
func classifying(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		err := run(command, args)
		_, isUsage := errors.AsType[install.OptionError](err)
		if _, classified := errors.AsType[failure](err); err == nil || isUsage || classified {
			return err
		}
		return failure{err, failureStatus(command)}
	}
}

func (a *app) conclude(command *cobra.Command, err error) int {
	if err == nil {
		return exitDone
	}
	if f, classified := errors.AsType[failure](err); classified {
		if f.err != nil {
			a.console.Error(f.err)
		}
		return f.status
	}
	// Cobra spreads its suggestions over several lines.
	a.console.Note(fmt.Sprintf("%s (see `%s --help`)", strings.Join(strings.Fields(err.Error()), " "), command.CommandPath()))
	return exitUsage
}

// operands checks that the named operands are there. A last name that ends in
// "..." takes one or more, and any number if it is in brackets.
func operands(names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		open := len(names) > 0 && strings.Contains(names[len(names)-1], "...")
		switch {
		case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
			return fmt.Errorf("%s is missing; usage: %s", strings.TrimSuffix(names[len(args)], "..."), command.UseLine())
		case len(args) > len(names) && !open:
			return fmt.Errorf("unexpected %q; usage: %s", args[len(names)], command.UseLine())
		}
		return nil
	}
}

var errInterrupted = errors.New("interrupted")

// interruptible returns a context that a first signal ends. A second one ends
// the program.
func interruptible() (ctx context.Context, release func()) {
	signalled, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	ctx, cancel := context.WithCancelCause(context.Background())
	context.AfterFunc(signalled, func() {
		release()
		cancel(errInterrupted)
	})
	return ctx, release
}
