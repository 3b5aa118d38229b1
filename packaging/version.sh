#!/bin/sh
# Prints the checkout's version, in a form that Debian accepts and sorts by age.
if tag=$(git describe --tags --match 'v[0-9]*' 2>/dev/null); then
	echo "${tag#v}" | sed 's/-\([0-9]*\)-g/+\1./'
else
	TZ=UTC git log -1 --date=format-local:%Y%m%d%H%M --format=0.0.0+%cd.%h 2>/dev/null || echo 0.0.0
fi
