-- For sqlcmd, with LOGIN_PASSWORD in its environment. It can be run again.

-- The default of 64 KB would make the application's own writes of larger documents fail.
EXEC sp_configure 'max text repl size', -1;
RECONFIGURE;
IF SUSER_ID('debezium') IS NULL CREATE LOGIN debezium WITH PASSWORD = N'$(LOGIN_PASSWORD)';
IF SUSER_ID('xshred') IS NULL CREATE LOGIN xshred WITH PASSWORD = N'$(LOGIN_PASSWORD)';
IF DB_ID('lending') IS NULL CREATE DATABASE lending;
IF DB_ID('reports') IS NULL CREATE DATABASE reports;
GO

ALTER DATABASE lending SET ALLOW_SNAPSHOT_ISOLATION ON;
IF EXISTS (SELECT 1 FROM sys.databases WHERE name = 'reports' AND is_read_committed_snapshot_on = 0)
    ALTER DATABASE reports SET READ_COMMITTED_SNAPSHOT ON;
GO

USE reports;
IF USER_ID('xshred') IS NULL CREATE USER xshred;
ALTER ROLE db_ddladmin ADD MEMBER xshred;
ALTER ROLE db_datareader ADD MEMBER xshred;
ALTER ROLE db_datawriter ADD MEMBER xshred;
GO

USE lending;
IF USER_ID('debezium') IS NULL CREATE USER debezium;
IF OBJECT_ID('dbo.documents') IS NULL CREATE TABLE dbo.documents (id bigint PRIMARY KEY, doc xml);
GO

-- A hundred applications. The last has a product that the contract does not know, and is rejected.
WITH numbers (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM numbers WHERE id < 100)
INSERT INTO dbo.documents (id, doc)
SELECT id, CONCAT(
    '<creditApplication id="', id, '" received="2025-03-05T09:30:00+01:00">',
    '<request product="', CASE id WHEN 100 THEN 'BOAT' ELSE 'AUTO' END, '" amount="', 250 * id, '.50"/>',
    '<applicants><applicant role="PRIMARY"><name>Applicant ', id, '</name></applicant></applicants>',
    '<scores><score model="model-1">', 600 + id, '</score></scores>',
    '<decision status="RECEIVED"/></creditApplication>')
FROM numbers
WHERE NOT EXISTS (SELECT 1 FROM dbo.documents);
GO

-- Capture needs jobs, which cannot be added while SQL Server Agent is starting.
DECLARE @waits int = 0;
WHILE @waits < 120 AND NOT EXISTS (SELECT 1 FROM sys.dm_exec_sessions WHERE program_name = 'SQLAgent - Generic Refresher')
BEGIN
    WAITFOR DELAY '00:00:01';
    SET @waits += 1;
END;
IF EXISTS (SELECT 1 FROM sys.databases WHERE name = 'lending' AND is_cdc_enabled = 0) EXEC sys.sp_cdc_enable_db;
IF EXISTS (SELECT 1 FROM sys.tables WHERE name = 'documents' AND is_tracked_by_cdc = 0)
    EXEC sys.sp_cdc_enable_table @source_schema = 'dbo', @source_name = 'documents', @role_name = 'cdc_reader';
GO

ALTER ROLE cdc_reader ADD MEMBER debezium;
GRANT SELECT ON dbo.documents TO debezium;
-- Debezium reads the change tables themselves, which the role does not cover.
GRANT SELECT ON SCHEMA::cdc TO debezium;
GO

-- Debezium asks whether the Agent is running.
USE master;
GRANT VIEW SERVER STATE TO debezium;
GO
