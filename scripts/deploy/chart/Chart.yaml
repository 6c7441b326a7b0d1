apiVersion: v2
name: millrace
description: Millrace's scheduler, workers and webserver, on a PostgreSQL database that you provide
version: 0.1.0
appVersion: 0.1.0
