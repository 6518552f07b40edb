@echo off
rem Double-click this file: it sets heapbase up on the first run, and then opens the page.
setlocal
title heapbase
if not exist "%~dp0scripts\start.py" goto packed

set "PYTHON=py -3"
%PYTHON% -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
if "%errorlevel%"=="0" goto start
set "PYTHON=python"
%PYTHON% -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
if "%errorlevel%"=="0" goto start

chcp 65001 >nul
echo Нужен Python 3.11 или новее. Установите 64-разрядную версию с сайта python.org и запустите этот файл снова.
goto failed

:packed
chcp 65001 >nul
echo Сначала распакуйте архив целиком, а затем запустите этот файл из распакованной папки.
goto failed

:start
%PYTHON% "%~dp0scripts\start.py" %*
if "%errorlevel%"=="0" exit /b 0

:failed
pause
exit /b 1
