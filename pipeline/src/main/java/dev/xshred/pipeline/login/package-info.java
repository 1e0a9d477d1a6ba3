/**
 * How a database's address and login are completed: from ODBC's names, from the references that a worker would resolve,
 * or from the target's login. A password goes to no server but its own.
 */
package dev.xshred.pipeline.login;
