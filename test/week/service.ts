const programs = ['python', 'pip', 'pytest', 'ruff', 'mypy', 'coverage'];

const packages = ['django-5.2.1', 'python_dotenv-1.1.0', 'requests-2.32.3', 'psycopg-3.2.9', 'psycopg_binary-3.2.9'];

export const views = (extra = '') => `from django.http import JsonResponse
from .models import Invoice
from .rates import latest_rate

def invoice(request, pk):
    found = Invoice.objects.get(pk=pk)
    return JsonResponse({"total": found.total * latest_rate(found.currency)})
${extra}`;

export const pytestFile = (name) => `from unittest.mock import patch
from invoices import views

@patch("invoices.views.latest_rate", return_value=1)
def test_${name}(rate, rf, db):
    assert views.invoice(rf.get("/"), 1).status_code == 200
`;

/** A Django service with dotenv and Compose. One module calls another company's API, which its tests replace. */
export const SERVICE = {
  ...Object.fromEntries(programs.map((name) => [`.venv/bin/${name}`, '#!/usr/bin/env python3\n'])),
  ...Object.fromEntries(packages.map((name) => [`.venv/lib/python3.12/site-packages/${name}.dist-info/METADATA`, ''])),
  '.venv/bin/python': '-> ../../../.python/bin/python3.12',
  '../.python/bin/python3.12': '#!/bin/sh\n',
  '.venv/bin/activate':
    'VIRTUAL_ENV="$HOME/billing/.venv"\nexport VIRTUAL_ENV\nPATH="$VIRTUAL_ENV/bin:$PATH"\nexport PATH\n',
  '.venv/pyvenv.cfg': 'home = /usr/bin\nversion = 3.12.3\n',
  '.env': 'SECRET_KEY=harmless-test-value\nDATABASE_URL=postgres://billing:harmless@localhost:5432/billing\n',
  '.env.example': 'SECRET_KEY=\nDATABASE_URL=\n',
  'requirements.txt': 'Django==5.2.1\npython-dotenv==1.1.0\nrequests==2.32.3\npsycopg[binary]==3.2.9\n',
  'pyproject.toml':
    '[tool.pytest.ini_options]\nDJANGO_SETTINGS_MODULE = "config.settings"\n\n[tool.ruff]\nline-length = 100\n',
  Makefile: `.PHONY: test lint migrate
test:
\t.venv/bin/pytest -q
lint:
\t.venv/bin/ruff check .
\t.venv/bin/mypy invoices
migrate:
\t.venv/bin/python manage.py migrate
`,
  'compose.yaml': `services:
  db:
    image: postgres:16
    env_file: .env
    ports: ["5432:5432"]
    volumes: ["data:/var/lib/postgresql/data"]
  redis:
    image: redis:7
    ports: ["6379:6379"]
volumes:
  data:
`,
  'manage.py': `#!/usr/bin/env python
import os
import sys

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    from django.core.management import execute_from_command_line
    execute_from_command_line(sys.argv)
`,
  'config/__init__.py': '',
  'config/settings.py': `import os
from pathlib import Path
from dotenv import load_dotenv

BASE_DIR = Path(__file__).resolve().parent.parent
load_dotenv(BASE_DIR / ".env")
SECRET_KEY = os.environ["SECRET_KEY"]
INSTALLED_APPS = ["invoices"]
ROOT_URLCONF = "config.urls"
DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql", "HOST": os.environ.get("DB_HOST", "localhost"), "NAME": "billing"}}
`,
  'config/urls.py':
    'from django.urls import path\nfrom invoices import views\n\nurlpatterns = [path("<int:pk>", views.invoice)]\n',
  'invoices/__init__.py': '',
  'invoices/models.py':
    'from django.db import models\n\nclass Invoice(models.Model):\n    total = models.IntegerField()\n',
  'invoices/rates.py': `import requests

def latest_rate(currency):
    return requests.get(f"https://rates.example/latest/{currency}", timeout=5).json()["rate"]
`,
  'invoices/views.py': views(),
  'invoices/migrations/__init__.py': '',
  'tests/conftest.py': 'import pytest\n\n@pytest.fixture\ndef currency():\n    return "EUR"\n',
  'tests/test_invoices.py': pytestFile('invoice'),
};
