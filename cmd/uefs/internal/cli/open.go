package cli

import "github.com/spf13/cobra"

func (a *app) openCommand() *cobra.Command {
	return &cobra.Command{Use: "open [flags] SOURCE", Hidden: true, RunE: func(*cobra.Command, []string) error { return errFailed }}
}
