package daemon

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/internal/mount"
)

// Command is the hidden subcommand that must call Child.
const Command = "daemon"

// KeyVariable is the environment variable that may hold a key.
const KeyVariable = "UEFS_KEY"

// A report is what the child tells its parent while it starts.
type report struct {
	Warning, Failure string
	IsUsage, Ready   bool
}

// Start serves a mount from a new process, and returns once it answers. Go
// cannot fork, so the program runs itself again. The configuration goes through
// a pipe, which keeps keys out of the command line and the environment.
func Start(c mount.Config, warn func(error)) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	childConfig, config, err := os.Pipe()
	if err != nil {
		return err
	}
	reports, childReports, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reports.Close()
	child := &exec.Cmd{
		Path: program, Args: []string{"uefs", Command, "--", c.Sources[0], c.Dir},
		Env: environmentWithoutKey(),
	}
	detach(child)
	passPipes(child, childConfig, childReports)
	err = child.Start()
	_, _ = childConfig.Close(), childReports.Close()
	if err == nil {
		err = gob.NewEncoder(config).Encode(c)
	}
	_ = config.Close()
	if err != nil {
		return fmt.Errorf("cannot start the daemon: %w; try -f", err)
	}
	for decoder := gob.NewDecoder(reports); ; {
		var r report
		switch err := decoder.Decode(&r); {
		case err != nil:
			return fmt.Errorf("%s: the daemon ended before it had mounted (%w); run with -f to see why", c.Dir, errors.Join(child.Wait(), err))
		case r.Ready:
			return child.Process.Release()
		case r.Warning != "":
			warn(errors.New(r.Warning))
		case r.IsUsage:
			return install.OptionError{Err: errors.New(r.Failure)}
		default:
			return errors.New(r.Failure)
		}
	}
}

func environmentWithoutKey() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.EqualFold(name, KeyVariable) // Windows ignores a name's case
	})
}

// A parent is the process that waits in Start, until it has its last report.
type parent struct {
	mu      sync.Mutex
	pipe    *os.File
	encoder *gob.Encoder
}

func (p *parent) tell(r report) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.encoder == nil {
		return nil
	}
	err := p.encoder.Encode(r)
	if r.Warning == "" {
		_, p.encoder = p.pipe.Close(), nil
	}
	return err
}

// Child is the other side of Start. It returns once the mount has ended.
func Child() error {
	config, reports := takePipes()
	var c mount.Config
	if err := gob.NewDecoder(config).Decode(&c); err != nil {
		return errors.New("this command is only for uefs itself; run `uefs mount`")
	}
	_ = config.Close()
	p := &parent{pipe: reports}
	p.encoder = gob.NewEncoder(p.pipe)

	log, logErr := openLog(c.Dir)
	warn := func(err error) {
		log.write("warning: " + err.Error())
		_ = p.tell(report{Warning: err.Error()})
	}
	if logErr != nil {
		warn(logErr)
	}
	err := serve(c, mount.Host{
		LogPath: log.path, Warn: warn,
		Fail: func(err error) { log.write(err.Error()) },
		// If the user has interrupted the parent, this fails and the mount goes.
		Ready: func() error {
			log.write("mounted " + strings.Join(c.Sources, ", "))
			return p.tell(report{Ready: true})
		},
	})
	if err == nil {
		log.write("unmounted")
		return nil
	}
	log.write(err.Error())
	_, isUsage := errors.AsType[install.OptionError](err)
	_ = p.tell(report{Failure: err.Error(), IsUsage: isUsage})
	return err
}
