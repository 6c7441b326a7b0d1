{% for line in ti.xcom_pull(task_ids="describe") %}
echo {{ line }}
{% endfor %}
echo "{{ ds }}: {{ ti.xcom_pull(task_ids='total') | thousands }} {{ currency }}"
