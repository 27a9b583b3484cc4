-- Nanoseconds as they are
CREATE PERFETTO FUNCTION time_from_ns(nanoseconds LONG) RETURNS LONG AS SELECT $nanoseconds;

-- Microseconds as nanoseconds
CREATE PERFETTO FUNCTION time_from_us(microseconds LONG) RETURNS LONG AS SELECT $microseconds * 1000;

-- Milliseconds as nanoseconds
CREATE PERFETTO FUNCTION time_from_ms(milliseconds LONG) RETURNS LONG AS SELECT $milliseconds * 1000000;

-- Seconds as nanoseconds
CREATE PERFETTO FUNCTION time_from_s(seconds LONG) RETURNS LONG AS SELECT $seconds * 1000000000;

-- Minutes as nanoseconds
CREATE PERFETTO FUNCTION time_from_min(minutes LONG) RETURNS LONG AS SELECT $minutes * 60000000000;

-- Hours as nanoseconds
CREATE PERFETTO FUNCTION time_from_hours(hours LONG) RETURNS LONG AS SELECT $hours * 3600000000000;

-- Days as nanoseconds
CREATE PERFETTO FUNCTION time_from_days(days LONG) RETURNS LONG AS SELECT $days * 86400000000000;

-- Nanoseconds as they are
CREATE PERFETTO FUNCTION time_to_ns(ns LONG) RETURNS LONG AS SELECT $ns;

-- Nanoseconds as whole microseconds
CREATE PERFETTO FUNCTION time_to_us(ns LONG) RETURNS LONG AS SELECT $ns / 1000;

-- Nanoseconds as whole milliseconds
CREATE PERFETTO FUNCTION time_to_ms(ns LONG) RETURNS LONG AS SELECT $ns / 1000000;

-- Nanoseconds as whole seconds
CREATE PERFETTO FUNCTION time_to_s(ns LONG) RETURNS LONG AS SELECT $ns / 1000000000;

-- Nanoseconds as whole minutes
CREATE PERFETTO FUNCTION time_to_min(ns LONG) RETURNS LONG AS SELECT $ns / 60000000000;

-- Nanoseconds as whole hours
CREATE PERFETTO FUNCTION time_to_hours(ns LONG) RETURNS LONG AS SELECT $ns / 3600000000000;

-- Nanoseconds as whole days
CREATE PERFETTO FUNCTION time_to_days(ns LONG) RETURNS LONG AS SELECT $ns / 86400000000000;
